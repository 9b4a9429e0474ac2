import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { CURRENT, Home, NEXT, NOTE, PLATFORM } from "./home.js";

const INSTALL = ["sh", path.join(CURRENT, "install.sh")];
const NEXT_ARCHIVE = `otolith-99.0.0-${PLATFORM}.tar.gz`;

test("it installs from its own folder, and upgrades from an address", async (context) => {
  const home = new Home(context);
  assert.match(home.run(INSTALL), /Installed otolith .*\nNext, run: otolith setup/);
  assert.match(home.run(["otolith", "demo"]), /allergic to sesame/);
  home.wire();
  assert.match(home.hook(), new RegExp(NOTE));

  const server = createServer(({ url = "" }, response) =>
    fs.createReadStream(path.join(NEXT, path.basename(url))).pipe(response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  const address = `http://127.0.0.1:${Object(server.address()).port}/`;
  await promisify(execFile)("sh", [...INSTALL.slice(1), address], { env: home.environment });
  assert.match(home.hook(), /the next release ran: hook claude-code/);
  assert.deepEqual(fs.readdirSync(home.path(".local/bin")), ["otolith"]);
});

test("a changed, missing or unlisted archive leaves the installed program alone", (context) => {
  const home = new Home(context);
  home.run([...INSTALL, NEXT]);
  const download = home.path("download");
  fs.cpSync(NEXT, download, { recursive: true });
  /** @param {RegExp} reason */
  const refuses = (reason) => {
    const { status, stderr } = home.attempt([...INSTALL, download]);
    assert.equal(status, 1);
    assert.match(stderr, reason);
    assert.equal(home.run(["otolith", "--version"]), "otolith 99.0.0\n");
  };
  fs.appendFileSync(path.join(download, NEXT_ARCHIVE), "\0");
  refuses(/doesn't match its checksum/);
  fs.rmSync(path.join(download, NEXT_ARCHIVE));
  refuses(/can't get otolith-99/);
  fs.writeFileSync(path.join(download, "SHA256SUMS"), "");
  refuses(new RegExp(`has no archive for ${PLATFORM}`));
});

test("an archive carries the licences of what is built in", (context) => {
  const notices = `${NEXT_ARCHIVE.replace(".tar.gz", "")}/NOTICES.txt`;
  const home = new Home(context);
  home.run(["tar", "-xzf", path.join(NEXT, NEXT_ARCHIVE), notices]);
  const text = fs.readFileSync(home.path(notices), "utf8");
  assert.match(text, /\btantivy \d/);
  assert.doesNotMatch(text, /\bproptest \d/);
});
