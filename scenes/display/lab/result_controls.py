"""The foot of the Lab tab: Fit, its progress, its result, and the comparison with a fit that was kept."""

from collections.abc import Sequence
from html import escape

from physics.fitting.fit_wording import Line, Shown, prediction_lines, rms_lines, value_lines
from physics.fitting.result import Fit
from physics.translation import grouped, tr, tr_context, translated
from scenes.declare.text.typeset import escaped
from scenes.display.panel.form import Form
from scenes.session.experiment import Experiment
from scenes.session.lab.bench import Bench
from scenes.systems.catalogue import scene_of

OFF_FIT = tr("The graphs no longer show the fit.")
IN_PIECES = tr(
    "The graph starts the model afresh at each restart. The 3D view shows one run, which soon leaves the data."
)


def _markup(lines: Sequence[Line]) -> str:
    return "".join(
        f'<div class="estimate" data-estimate="{escape(line.name)}">'
        f"<span>{escaped(line.label)}</span><b>{escaped(line.text)}</b></div>"
        for line in lines
    )


def _summary(fit: Fit, shown: Shown) -> str:
    """A fit in a few lines of HTML, enough to tell it from another."""
    constants = [line for line in value_lines(fit, shown) if line.name in fit.settings.free]
    title = escaped(scene_of(type(fit.system)).title)
    return f'<p class="strong">{title}</p>{_markup([*constants, *rms_lines(fit, shown)])}'


class ResultControls:
    """`update` shows the progress, and the form's refresh shows all else."""

    def __init__(self, form: Form, parent: str, experiment: Experiment, bench: Bench) -> None:
        self._form, self._page, self._experiment, self._bench = form, form.page, experiment, bench
        self._shown: object = None  # the fits that the panel shows
        self._add_fit_bar(parent)
        self._result = form.show_while(form.page.add(parent, "fit-result"), lambda: self._fit)
        self._add_result(self._result)
        self._add_comparison(parent)
        form.watch(self._show_fits)

    @property
    def _fit(self) -> Fit | None:
        return self._experiment.lab.fit if self._experiment.lab else None

    def _add_fit_bar(self, parent: str) -> None:
        form, page, bench = self._form, self._page, self._bench
        strip = page.add(parent, "fit-bar")

        def show_graphs() -> None:
            self._experiment.lab_graph = 0

        def is_off_fit() -> bool:
            return bool(self._fit and not bench.is_on_fit and not bench.fitting)

        form.show_while(page.add(strip, "caution", escaped(OFF_FIT), "p"), is_off_fit)
        graphs = form.button(page.add(strip, "quiet"), "lab-graphs", tr("Show the data and residuals"), show_graphs)
        form.show_while(graphs, lambda: self._experiment.lab_graph is None)
        bar = page.add(strip, "buttons")
        form.show_while(
            form.button(bar, "lab-fit", tr_context("a button that starts a fit", "Fit"), bench.start_fit),
            lambda: not bench.fitting,
        )
        form.show_while(form.button(bar, "lab-back-to-fit", tr("Back to the fit"), bench.return_to_fit), is_off_fit)
        self._share = form.show_while(page.add(bar, "", tag="span"), lambda: bench.fitting)
        self._bar = form.show_while(page.add(bar, "", tag="progress"), lambda: bench.fitting)
        page.set(self._bar, "ariaLabel", translated(tr("Progress of the fit")))
        form.show_while(form.button(bar, "lab-cancel", tr("Cancel"), bench.cancel_fit), lambda: bench.fitting)

    def _add_result(self, parent: str) -> None:
        form, page, bench = self._form, self._page, self._bench
        heading = page.add(parent, "heading", tag="h2")
        form.watch(lambda: page.text(heading, tr("Result of the second model") if bench.comparison else tr("Result")))
        self._verdict = page.add(parent, "strong verdict", tag="p")
        page.set(self._verdict, "role", "status")  # It comes later than the result, which is announced.
        form.watch(lambda: page.set(parent, "className", "fit-result" if bench.is_on_fit else "fit-result off-fit"))
        self._values, self._remarks, self._predictions = (page.add(parent, "") for _ in range(3))

    def _add_comparison(self, parent: str) -> None:
        form, page, bench = self._form, self._page, self._bench
        part = form.show_while(page.add(parent, "two-models"), lambda: self._fit or bench.kept_fit)
        heading = page.add(part, "heading", tag="h2")
        form.watch(lambda: page.text(heading, tr("Kept as the first model") if bench.kept_fit else tr("Two models")))
        self._kept = page.add(part, "")
        hint = page.add(part, "", escaped(tr("For the second, change the system or what is free, and press Fit.")), "p")
        form.show_while(hint, lambda: bench.kept_fit and not bench.comparison)
        buttons = page.add(part, "buttons")
        keep = form.button(
            buttons, "lab-keep", tr("Keep this fit"), bench.keep_fit, tr("Keep this fit, to compare the next with")
        )
        form.show_while(keep, lambda: self._fit and self._fit is not bench.kept_fit)
        form.show_while(
            form.button(
                buttons,
                "lab-forget",
                tr("Clear"),
                bench.forget_kept_fit,
            ),
            lambda: bench.kept_fit,
        )

    def _show_fits(self) -> None:
        page, fit, kept, shown = self._page, self._fit, self._bench.kept_fit, self._experiment.motion.units.of_theory
        if self._shown == (fit, kept):
            return
        self._shown = fit, kept
        page.set(self._kept, "innerHTML", _summary(kept, shown) if kept else "")
        if not fit:
            return
        rows = Line("rows", tr("Rows used"), grouped(fit.rows))
        page.set(self._values, "innerHTML", _markup([*value_lines(fit, shown), *rms_lines(fit, shown), rows]))
        remarks = [*fit.remarks, IN_PIECES] if fit.restarts else fit.remarks
        page.set(self._remarks, "innerHTML", "".join(f'<p class="caution">{escaped(one)}</p>' for one in remarks))
        predictions = _markup(prediction_lines(fit, shown))
        heading = escaped(tr("Predictions"))
        page.set(self._predictions, "innerHTML", predictions and f"<h2>{heading}</h2>{predictions}")

    def update(self) -> None:
        """Show how far the fit or the comparison has come."""
        page, fitting, comparison = self._page, self._bench.fitting, self._bench.comparison
        page.tell("fitsMade", self._bench.fits_made)
        page.tell("fitIsKept", self._fit is not None and self._fit is self._bench.kept_fit)
        if fitting:
            page.text(self._share, tr("Fitting {percent:.0f}\xa0%", percent=100 * fitting.share))
            page.set(self._bar, "value", f"{fitting.share:.2f}")
        if not comparison:
            verdict = ""
        elif comparison.result:
            verdict = comparison.result.sentence
        elif comparison.problem:
            verdict = tr("The two fits cannot be compared: {reason}.", reason=comparison.problem)
        else:
            verdict = tr("Comparing…")
        page.text(self._verdict, verdict)
