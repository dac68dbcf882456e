const JAVASCRIPT =
  /^(|(text|application)\/(x-)?(java|ecma)script|text\/(javascript1\.[0-5]|jscript|livescript))$/;

/** How a browser treats a script with these attributes. Data, such as JSON, gives undefined. */
export function scriptKind(script: {
  getAttribute(name: string): string | null;
}): "classic" | "module" | undefined {
  const language = script.getAttribute("language");
  const written = script.getAttribute("type") ?? (language ? `text/${language}` : "");
  const type = written.trim().toLowerCase();
  if (type === "module") return type;
  // These never run, and fire no event to say so.
  const isInert = ["nomodule", "for"].some((name) => script.getAttribute(name) !== null);
  return JAVASCRIPT.test(type) && !isInert ? "classic" : undefined;
}
