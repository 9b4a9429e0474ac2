import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Home, launchBrowser } from "./site.js";

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

const TALK = [
  ["user", "I prefer aisle seats on long flights."],
  ["assistant", "I migrated the photo library to the new NAS."],
  ["user", "I'm allergic to penicillin."],
];

/** Does something that loads another page, and waits until that page's script has run. */
async function loading(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}
const click = (page, role, name) =>
  loading(page, () => page.getByRole(role, { name }).first().click());
const press = (page, key) => loading(page, () => page.keyboard.press(key));

test("a memory is found while typing, opened, edited and archived", async (t) => {
  const home = new Home(t);
  home.talk("trip", TALK);
  const page = await home.open(browser);
  await click(page, "link", "Search");
  await page.keyboard.type("flight se");
  await page.locator("mark", { hasText: "seats" }).first().waitFor();
  await page.keyboard.press("ArrowDown");
  await press(page, "Enter");
  assert.match(
    await page.locator(".said").innerText(),
    /You · 2026-03-04 09:00\s+I prefer aisle seats/,
  );

  await page.keyboard.press("e");
  await page.getByLabel("Text").fill("I prefer window seats.");
  await page.getByLabel("Tags").fill("travel, 旅行");
  await click(page, "button", "Save");
  const [item] = home.run("list", "--kind", "preference").items;
  assert.deepEqual([item.text, item.tags], ["I prefer window seats.", ["travel", "旅行"]]);

  await click(page, "button", "Archive");
  const notes = () => home.holding("window seats").filter((path) => path.endsWith(".md"));
  const [note, archived] = notes();
  assert.match(note, /^memory\/short-term\//, "the conversation's note follows the edit");
  assert.match(archived, /^vault\/archive\//);
  assert.deepEqual(home.run("search", "window").results, []);
  await click(page, "button", "Restore");
  assert.deepEqual(notes(), [item.path, note]);
  assert.deepEqual(page.problems, []);
});

test("saving again after a conflict keeps the other change", async (t) => {
  const home = new Home(t);
  const { id } = home.run("add", "The gate is green");
  const page = await home.open(browser);
  await click(page, "link", "gate");
  await page.keyboard.press("e");
  await page.getByLabel("Text").fill("The gate is blue");
  home.run("edit", id, "--tag", "garden", "--private");
  await click(page, "button", "Save");
  assert.match(await page.getByRole("alert").innerText(), /Not saved/);
  await click(page, "button", "Save");
  const [item] = home.run("list").items;
  assert.deepEqual([item.text, item.tags], ["The gate is blue", ["garden"]]);
  assert.match(item.path, /^vault\/private\//);
});

test("the queue is kept, mended and dropped by keyboard, and a drop lasts", async (t) => {
  const home = new Home(t);
  home.talk("trip", TALK);
  const page = await home.open(browser);
  await click(page, "link", "3 to review");
  const moveTo = async (text) => {
    for (const key of ["ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"]) {
      if ((await page.locator(".entry:focus").innerText()).includes(text)) return;
      await page.keyboard.press(key);
    }
  };
  await moveTo("photo library");
  await page.keyboard.press("m");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("The photos now live on the NAS");
  await press(page, "Enter");
  await moveTo("aisle");
  await press(page, "d");
  await press(page, "k");
  await page.getByText("All caught up").waitFor();

  assert.deepEqual(home.holding("photos now live"), [
    "memory/2026-03-04.md",
    "memory/short-term/2026-03-04-0900.md",
  ]);
  rmSync(join(home.workspace, ".otolith/state"), { recursive: true });
  assert.deepEqual(home.run("scan").memories, []);
  for (const text of ["photo library", "aisle"]) {
    assert.deepEqual(
      home.holding(text).filter((path) => !/cache|vault\/history/.test(path)),
      ["vault/raw/2026-03-04.md"],
    );
  }
  assert.deepEqual(
    home.run("list").items.map((item) => item.text),
    ["I'm allergic to penicillin."],
  );
});

test("forgetting shows what will go, and then no file holds it", async (t) => {
  const home = new Home(t);
  home.talk("trip", TALK);
  const page = await home.open(browser);
  await click(page, "link", "penicillin");
  await click(page, "link", "Forget");
  assert.match(await page.locator("main").innerText(), /vault\/raw\/2026-03-04\.md/);
  assert.notDeepEqual(home.holding("penicillin"), []);
  await click(page, "button", "Erase it");
  assert.deepEqual(home.holding("penicillin"), []);
  assert.match(await page.locator("main").innerText(), /trip\.jsonl/);
});

test("markup in a memory is shown, and runs and loads nothing", async (t) => {
  const home = new Home(t);
  const text =
    '<script>alert(1)</script><img src="http://127.0.0.1:1/a.png" onerror="alert(2)"> ![b](http://127.0.0.1:1/b.png) [c](javascript:alert(3))';
  home.run("add", text);
  const page = await home.open(browser);
  await click(page, "link", "alert");
  assert.equal(await page.locator("h1").innerText(), text);
  await click(page, "link", "memory/items");
  assert.equal(await page.locator("main img, main script, a[href^=javascript]").count(), 0);
  assert.deepEqual(page.problems, []);
});

test("the agent's view follows the profile and gives sizes; a backup is made and verified", async (t) => {
  const home = new Home(t);
  home.talk("trip", TALK);
  home.run("add", "The shop opens at nine", "--tag", "public");
  const page = await home.open(browser);
  await click(page, "link", "What the agent sees");
  const context = page.locator("#results section").last();
  const shown = await context.locator("pre").textContent();
  assert.match(shown, /aisle seats/);
  assert.equal(await context.locator("small").innerText(), `${Buffer.byteLength(shown)} bytes`);
  await page.getByLabel("Profile").selectOption("guest");
  await page.getByText("aisle seats").waitFor({ state: "detached" });
  assert.match(await context.innerText(), /opens at nine/);

  await click(page, "link", "Backups");
  await click(page, "button", "Back up now");
  await click(page, "button", "Verify");
  assert.equal(await page.getByRole("status").innerText(), "That backup is whole.");
  assert.equal(home.run("backup", "-l").backups.length, 1);
});

test("an empty workspace says what to do, and every page fits a Chinese phone", async (t) => {
  const home = new Home(t);
  const page = await home.open(browser, {
    locale: "zh-CN",
    colorScheme: "dark",
    viewport: { width: 360, height: 740 },
  });
  assert.match(await page.locator("main").innerText(), /还没有记忆[\s\S]*otolith setup/);
  home.talk("trip", TALK);
  for (const href of await page
    .locator("header nav a")
    .evaluateAll((links) => links.map((link) => link.href))) {
    await page.goto(href);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, href);
  }
  assert.deepEqual(page.problems, []);
});
