/** The page as a person uses it. */

import type { BrowserContext, Locator, Page, Worker } from "playwright-core";

export interface TextFile {
  name: string;
  text: string;
}

export class Playground {
  readonly editor: Locator;
  readonly tree: Locator;
  readonly passes: Locator;
  readonly output: Locator;
  readonly panel: Locator;
  readonly notices: Locator;

  constructor(readonly page: Page) {
    const pane = (name: string): Locator => page.getByRole("region", { name, exact: true });
    this.editor = page.locator(".cm-content");
    this.tree = pane("AST");
    this.passes = pane("Passes");
    this.output = pane("Output");
    this.panel = pane("Panel");
    this.notices = page.getByRole("status");
  }

  /** Opens a tab in a profile. */
  static async open(profile: BrowserContext, url: string): Promise<Playground> {
    const playground = new Playground(await profile.newPage());
    await playground.page.goto(url);
    await playground.settle();
    return playground;
  }

  /** Waits until the panes show the compiler's answer about the present text. */
  async settle(): Promise<void> {
    await this.page.locator("main[aria-busy=false]").waitFor();
  }

  /** The worker that answers keystrokes, which is the first to start. */
  compiler(): Worker {
    const [worker] = this.page.workers();
    if (!worker) throw new Error("The page has no worker.");
    return worker;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settle();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  /** Types at the end of the file, a key at a time. */
  async type(text: string): Promise<void> {
    await this.editor.focus();
    await this.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
    await this.settle();
  }

  /** Selects the whole file and pastes over it. */
  async paste(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settle();
  }

  /** The lines of the editor that are in view. */
  async source(): Promise<string> {
    return (await this.editor.locator(".cm-line").allTextContents()).join("\n");
  }

  /** A token in the editor. */
  word(text: string): Locator {
    return this.editor.getByText(text, { exact: true });
  }

  /** Waits for the editor's help, which is fetched when the editor is first used. */
  async startHelp(): Promise<void> {
    await this.editor.focus();
    await this.page.locator(".cm-content[aria-autocomplete]").waitFor();
  }

  /** The card that shows when the mouse rests on the last token that reads `text`. */
  async hoverCard(text: string): Promise<Locator> {
    await this.startHelp();
    await this.word(text).last().hover();
    const card = this.page.locator(".hover");
    await card.waitFor();
    return card;
  }

  /** The rows of a pane's list that exist now. */
  rows(pane: Locator, hasText: string | RegExp = ""): Locator {
    return pane.locator(".rows .row", { hasText });
  }

  /** What is lit in a pane as the very counterpart of what is pointed at. */
  async lit(pane: Locator): Promise<string> {
    const selector = pane === this.editor ? ".lit" : ".rows .lit.exact";
    await pane.locator(selector).first().waitFor({ state: "attached" });
    return (await pane.locator(selector).allTextContents()).join("");
  }

  async click(name: string | RegExp, role: "button" | "tab" | "checkbox" = "button"): Promise<void> {
    await this.page.getByRole(role, { name, exact: true }).click();
    await this.settle();
  }

  async choose(list: string, label: string): Promise<void> {
    await this.page.getByRole("combobox", { name: list, exact: true }).selectOption({ label });
    await this.settle();
  }

  async chosen(list: string): Promise<string | null> {
    return this.page.getByRole("combobox", { name: list, exact: true }).locator(":checked").textContent();
  }

  async chooseFormat(label: string): Promise<void> {
    await this.click("More formats");
    await this.page.getByRole("dialog").getByText(label, { exact: true }).click();
    await this.settle();
  }

  async chooseStep(name: string): Promise<void> {
    await this.passes.locator(".step").getByText(name, { exact: true }).first().click();
    await this.settle();
  }

  async chosenStep(): Promise<string | null> {
    return this.passes.locator("[aria-current=step] .step-name").textContent();
  }

  async problems(): Promise<string[]> {
    return this.panel.locator(".problem").allInnerTexts();
  }

  async fileNames(): Promise<string[]> {
    return this.page.getByRole("tablist", { name: "Files" }).getByRole("tab").allTextContents();
  }

  async openExample(title: string): Promise<void> {
    await this.click("Examples");
    await this.page.getByRole("dialog").getByText(title, { exact: true }).click();
    await this.notices.getByText(`Opened “${title}”`).waitFor();
    await this.settle();
  }

  /** Opens a file through the browser's chooser, and waits for what the page says to that. */
  async openFile(name: string, buffer: Buffer): Promise<void> {
    await this.click("File");
    const chooser = this.page.waitForEvent("filechooser");
    await this.click(/^Open files/);
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer });
    await this.notices.getByText(name).waitFor();
    await this.settle();
  }

  /** Drops files on the editor, and waits for what the page says to that. */
  async drop(files: { name: string; text: string | Buffer }[]): Promise<void> {
    const sent = files.map(({ name, text }) => ({ name, text: typeof text === "string" ? text : [...text] }));
    await this.editor.evaluate((editor, dropped) => {
      const dataTransfer = new DataTransfer();
      for (const { name, text } of dropped)
        dataTransfer.items.add(new File([typeof text === "string" ? text : Uint8Array.from(text)], name));
      editor.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true, composed: true }),
      );
    }, sent);
    await this.notices.getByText(files.map(({ name }) => name).join(", ")).waitFor();
    await this.settle();
  }

  /** The whole of the output, as its Copy button gives it. */
  async copyOutput(): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.click("Copy the output");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async setNote(text: string): Promise<void> {
    await this.click("Share");
    await this.page.getByRole("textbox", { name: "Note" }).fill(text);
    await this.press("Escape");
  }

  async share(): Promise<string> {
    await this.click("Share");
    await this.page.getByRole("button", { name: "Copy the link" }).click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.press("Escape");
    return link;
  }
}
