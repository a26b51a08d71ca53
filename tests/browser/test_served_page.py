"""How the installed program's page arrives."""

from scenes.hosts.assets import VPYTHON_SCRIPTS

ADD_SCRIPTS = """async () => {
  const add = (more) => document.body.append(Object.assign(document.createElement("script"), more));
  add({ text: "window.ran = 'inline'" });
  await new Promise((done) => add({ src: "data:text/javascript,window.ran = 'data'", onload: done, onerror: done }));
  return window.ran ?? null;
}"""


def test_our_scripts_and_styles_come_in_the_page_and_no_other_script_may_be_written_there(show):
    lectern = show("top")
    addresses = lectern.get("performance.getEntriesByType('resource').map(({ name }) => name)")
    fetched = {address.rpartition("/")[2] for address in addresses if address.endswith((".js", ".css"))}
    assert fetched == {*VPYTHON_SCRIPTS, "glowcomm.js"}
    assert lectern.get(ADD_SCRIPTS) is None
