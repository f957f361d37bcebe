/** Markdown's tokens as elements. HTML in it stays text, and a link leads only to the web. */

import type { MarkedToken, Token } from "marked";
import type { ComponentChildren, JSX } from "preact";

export function Markdown({ tokens }: { tokens: readonly Token[] }): JSX.Element {
  return <>{(tokens as MarkedToken[]).map(render)}</>;
}

function render(token: MarkedToken): ComponentChildren {
  const inner = "tokens" in token && token.tokens ? <Markdown tokens={token.tokens} /> : undefined;
  switch (token.type) {
    case "paragraph":
    case "blockquote":
      return token.type === "paragraph" ? <p>{inner}</p> : <blockquote>{inner}</blockquote>;
    case "heading":
      return <h3>{inner}</h3>;
    case "strong":
      return <strong>{inner}</strong>;
    case "em":
      return <em>{inner}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre>{token.text}</pre>;
    case "list": {
      const items = token.items.map((item) => (
        <li>
          <Markdown tokens={item.tokens} />
        </li>
      ));
      return token.ordered ? <ol>{items}</ol> : <ul>{items}</ul>;
    }
    case "link":
      return /^https?:\/\//i.test(token.href) ? (
        <a href={token.href} target="_blank" rel="noreferrer">
          {inner}
        </a>
      ) : (
        inner
      );
    case "text":
    case "escape":
      return inner ?? token.text;
    default:
      return token.raw;
  }
}
