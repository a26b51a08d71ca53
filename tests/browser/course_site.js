// A course site for the tests: scorm-again's SCORM 1.2 interface, which saves to the test's server and notes each error.

/* global Scorm12API */

const site = new Scorm12API({ lmsCommitUrl: `/commit${location.search}`, dataCommitFormat: "json", logLevel: 5 });
site.loadFromJSON(JSON.parse(document.getElementById("record").textContent));

window.calls = [];
window.API = {};
for (const name of ["Initialize", "Finish", "GetValue", "SetValue", "Commit"]) {
  window.API[`LMS${name}`] = (...values) => {
    const result = site[`LMS${name}`](...values);
    window.calls.push({ name, values, result, error: site.LMSGetLastError() });
    return result;
  };
}
