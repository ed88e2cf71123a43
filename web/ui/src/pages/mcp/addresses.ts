export const ACTIVE = "/mcp-settings";
export const CATALOG = "/mcp-settings/catalog";
