// Colours come from styles/tokens.css.
export type Theme = (token: string) => string;

export function screenTheme(): Theme {
  const style = getComputedStyle(document.documentElement);
  return (token) => style.getPropertyValue(`--${token}`).trim();
}

/** The light colours even on a dark screen: those that the style sheets set outside any media query. */
export function paperTheme(): Theme {
  const roots = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule): rule is CSSStyleRule => rule instanceof CSSStyleRule && rule.selectorText === ":root");
  return (token) =>
    token === "font"
      ? "Helvetica, Arial, sans-serif"
      : (roots.map((rule) => rule.style.getPropertyValue(`--${token}`).trim()).find(Boolean) ?? "");
}
