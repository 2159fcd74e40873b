import assert = require("node:assert/strict");
import hookferry = require("hookferry");
import runner = require("node:test");

runner.test("require gives the same classes as import", async () => {
  assert.equal(hookferry.Verifier, (await import("hookferry")).Verifier);
});
