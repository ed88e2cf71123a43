// What build.mjs provides.
declare const DIAGRAMS_URL: string;
declare const HIGHLIGHTER_URL: string;
declare const LATER_STYLES_URL: string;

declare module "*.svg" {
  const url: string;
  export default url;
}

declare module "texts:*" {
  const texts: Record<string, string>;
  export default texts;
}
