import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { click, Home, launchBrowser, loading, press } from "./site.js";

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

  const mended = home.holding("photos now live").filter((path) => !path.includes("cache"));
  assert.deepEqual(mended, ["memory/2026-03-04.md", "memory/short-term/2026-03-04-0900.md"]);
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

test("forgetting shows what will go, and then no file holds it, and the result stays", async (t) => {
  const home = new Home(t);
  home.talk("trip", TALK);
  const page = await home.open(browser);
  await click(page, "link", "penicillin");
  await click(page, "link", "Forget");
  assert.match(await page.locator("main").innerText(), /vault\/raw\/2026-03-04\.md/);
  assert.notDeepEqual(home.holding("penicillin"), []);
  await loading(page, () => page.getByRole("button", { name: "Erase it" }).dblclick());
  assert.deepEqual(home.holding("penicillin"), []);
  await page.reload();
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
  const [backup, ...others] = home.run("backup", "-l").backups;
  assert.ok((await page.getByRole("status").innerText()).startsWith(`${backup.name} is whole`));
  assert.deepEqual(others, []);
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
  await click(page, "link", "概览");
  assert.ok((await page.locator(".heat a").last().boundingBox()).width >= 24);
  assert.deepEqual(page.problems, []);
});

test("a memory is added with a date, completed on the agenda, and that is undone", async (t) => {
  const home = new Home(t);
  const page = await home.open(browser);
  await press(page, "n");
  await page.getByLabel("Text").fill("Pay the cleaner");
  await page.getByLabel("Due on").fill("2026-03-05");
  await page.getByLabel("Repeats").selectOption("month");
  await click(page, "link", "中文");
  await click(page, "button", "保存");
  const dates = () => home.items().map((item) => [item.kind, item.due, item.every]);
  assert.deepEqual(dates(), [["task", "2026-03-05", "month"]]);

  await click(page, "link", "日程");
  assert.match(await page.locator(".row").innerText(), /Pay the cleaner[\s\S]*明天/);
  await loading(page, () => page.getByRole("button", { name: "完成" }).dblclick());
  assert.deepEqual(dates(), [["task", "2026-04-05", "month"]]);
  await press(page, "u");
  assert.deepEqual(dates(), [["task", "2026-03-05", "month"]]);
  await click(page, "link", "添加记忆");
  assert.equal(
    await page.getByLabel("内容").inputValue(),
    "",
    "a saved draft is not offered again",
  );
  assert.deepEqual(page.problems, []);
});

test("what was typed is saved by any button, and the history takes it back", async (t) => {
  const home = new Home(t);
  home.run("add", "Ring the bank", "--kind", "task");
  const page = await home.open(browser);
  await click(page, "link", "bank");
  await page.keyboard.press("e");
  await page.getByLabel("Text").fill("Ring the bank about the loan");
  await click(page, "button", "Complete");
  const states = () => home.items().map((item) => [item.text, item.status]);
  assert.deepEqual(states(), [["Ring the bank about the loan", "completed"]]);
  await click(page, "button", "Take back the last change");
  assert.deepEqual(states(), [["Ring the bank", "active"]]);
  assert.match(await page.locator("#history").innerText(), /Undone[\s\S]*about the loan/);
  assert.equal(await page.getByLabel("Text").inputValue(), "Ring the bank");

  await page.keyboard.press("e");
  await page.getByLabel("Text").fill("Second thoughts");
  await page.getByRole("button", { name: "Discard" }).click();
  await page.reload();
  assert.equal(await page.getByLabel("Text").inputValue(), "Ring the bank");
});

test("review settles many at once, and loses no text that was typed", async (t) => {
  const home = new Home(t);
  const trees = ["alder", "birch", "cedar", "damson", "elm", "fir", "gum", "hazel"];
  for (const tree of trees) home.run("add", `Plant the ${tree}`, "--confidence", "low");
  const page = await home.open(browser);
  await click(page, "link", "8 to review");
  const entry = (tree) => page.locator(".entry", { hasText: `Plant the ${tree}` });
  const mend = async (tree) => {
    await entry(tree).getByText("Mend").click();
    await entry(tree).getByLabel("Text").fill(`Plant two of the ${tree}`);
  };
  await mend("birch");
  await mend("cedar");
  await loading(page, () => entry("birch").getByRole("button", { name: "Keep" }).click());
  await loading(page, () => entry("alder").getByRole("button", { name: "Drop" }).dblclick());
  assert.equal(home.items().length, 7);
  const { y } = await page.getByRole("status").boundingBox();
  assert.ok(y >= 0 && y < 900 && (await page.evaluate(() => scrollY)) > 0, "the notice is in view");
  await click(page, "button", "Undo");

  await page.getByLabel("Select all").check();
  await entry("hazel").getByLabel("Select").uncheck();
  await click(page, "button", "Keep selected");
  assert.deepEqual(
    home.items().map((item) => [item.text.replace("Plant ", ""), item.guess]),
    trees.map((tree) => [
      ["birch", "cedar"].includes(tree) ? `two of the ${tree}` : `the ${tree}`,
      tree === "hazel",
    ]),
  );
  assert.deepEqual(page.problems, []);
});

test("an error takes the place of an answer that can't be had", async (t) => {
  const home = new Home(t);
  home.run("add", "I prefer aisle seats", "--kind", "preference");
  const page = await home.open(browser);
  await click(page, "link", "What the agent sees");
  const results = page.locator("#results");
  const showsOnly = async (reason) => {
    await results.getByRole("alert").filter({ hasText: reason }).waitFor();
    assert.doesNotMatch(await results.innerText(), /aisle/);
  };
  home.write(".otolith/config.toml", "[profiles");
  await page.getByLabel("Profile").selectOption("guest");
  await showsOnly("config.toml");
  home.write(".otolith/config.toml", "");
  await page.getByLabel("Profile").selectOption("owner");
  await results.getByText("aisle").waitFor();

  const other = await page.context().browser().newPage();
  t.after(() => other.close());
  await other.goto(page.url().replace("/agent", "/add"));
  await other.getByLabel("Text").fill("Not to be lost");
  await home.stop();
  await page.getByLabel("Profile").selectOption("guest");
  await showsOnly("not answering");
  await other.getByRole("button", { name: "Save" }).click();
  await other.getByRole("alert").waitFor();
  assert.equal(await other.getByLabel("Text").inputValue(), "Not to be lost");
});

test("the keyboard alone reaches a day and a line, which a change of language keeps", async (t) => {
  const home = new Home(t);
  home.write("memory/2026-02-10.md", "## Garden\n- Sowed the leeks\n- Mended the hose\n");
  home.write("memory/2026-03-03.md", "- Slept\n");
  const page = await home.open(browser);
  const tabTo = async (selector) => {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      assert.ok(presses < 40, `Tab never reached ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(".heat a");
  await page.keyboard.press("ArrowLeft");
  await press(page, "Enter");
  await tabTo(".number");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await press(page, "Enter");
  await click(page, "link", "中文");
  assert.match(await page.locator(".chosen:target").innerText(), /Mended the hose[\s\S]*彻底删除/);

  await click(page, "link", "概览");
  await page.keyboard.press("/");
  await page.keyboard.type("sowed");
  await press(page, "Enter");
  await page.keyboard.type(" leeks");
  assert.equal(await page.locator(".query").inputValue(), "sowed leeks");
});

test("a project's conversation shows what the agent did, and its rule is moved out", async (t) => {
  const home = new Home(t);
  home.talk("trip", TALK);
  home.work("kiln", {
    asked: "From now on, always install with yarn.",
    command: "yarn install --frozen-lockfile",
    reply: "Will do.",
  });
  const page = await home.open(browser);
  await page.getByLabel("Project").selectOption({ label: "kiln" });
  await page.getByText("penicillin").waitFor({ state: "detached" });
  await click(page, "link", "Conversations");
  assert.equal(await page.locator(".card").count(), 1);
  await click(page, "link", "yarn");
  assert.match(await page.locator(".message.actions").innerText(), /Ran\s+yarn install --frozen/);
  await click(page, "link", "Remembered");
  await page.getByLabel("Belongs to").selectOption({ label: "Every project" });
  await click(page, "button", "Move");
  const rule = home.items().find((item) => item.text.includes("yarn"));
  assert.deepEqual([rule.project, rule.tags], [null, ["everywhere"]]);
});

test("a topic leads to its memories, and takes another name", async (t) => {
  const home = new Home(t);
  const { id } = home.run("add", "My sister Ines lives in Porto");
  home.run("add", "My sister Ines sells ceramics");
  home.run("merge");
  const page = await home.open(browser);
  await click(page, "link", "Topics");
  await click(page, "link", "Ines");
  await page.getByText("This topic's names").click();
  await page.getByLabel("Name", { exact: true }).fill("Nessie");
  await click(page, "button", "Save");
  assert.ok(home.holding("Nessie").includes("memory/topic-ines.md"));
  await click(page, "link", id);
  assert.equal(await page.locator("h1").innerText(), "My sister Ines lives in Porto");
});
