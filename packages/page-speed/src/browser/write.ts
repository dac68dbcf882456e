const METADATA = "base, link, meta, noscript, script, style, template, title";

/**
 * Takes over `document.write`, which would erase a page that has been parsed. What a script writes
 * goes after that script, as it would have.
 */
export function captureWrites() {
  let current: HTMLScriptElement | undefined;
  let output: ReturnType<typeof openOutput> | undefined;
  const { write: writeAfresh } = document;

  document.write = (...texts) => {
    const script = document.currentScript;
    if (current && script === current) {
      output ??= openOutput(current);
      output.write(texts.join(""));
    } else if (!script && window.selvedgeReady) writeAfresh.apply(document, texts);
  };
  document.writeln = (...texts) => document.write(...texts, "\n");

  return {
    /** Runs a script by `run`, and gives the scripts that it wrote, which have yet to run. */
    async during(script: HTMLScriptElement, run: (script: HTMLScriptElement) => Promise<void>) {
      current = script;
      await run(script);
      const written = output?.close() ?? [];
      current = output = undefined;
      return written;
    },
  };
}

/**
 * A document without a window parses the markup, however it is cut into writes, and runs no script.
 * Its parser goes on adding to the open element after that has moved into the page.
 */
function openOutput(script: HTMLScriptElement) {
  const parser = document.implementation.createHTMLDocument();
  const context = script.parentElement?.closest("select, tr, tbody, thead, tfoot, table");
  const tag = context === script.parentElement ? context?.localName : "div";
  parser.open();
  // Rows and cells are dropped outside a table.
  parser.write(`<!doctype html><body>${tag?.startsWith("t") ? "<table>" : ""}<${tag}>`);
  const holder = [...parser.querySelectorAll<HTMLElement>(`${tag}`)].pop() as HTMLElement;
  holder.style.display = "contents";
  script.after(holder);

  return {
    write: (markup: string) => parser.write(markup),
    close(): HTMLScriptElement[] {
      parser.close();
      const scripts = [...holder.querySelectorAll("script")];
      const content = [...holder.childNodes].filter(
        (node) => !(node instanceof Element && node.matches(METADATA)),
      );
      if (document.head.contains(holder)) document.body.prepend(...content);
      holder.replaceWith(...holder.childNodes);
      return scripts;
    },
  };
}
