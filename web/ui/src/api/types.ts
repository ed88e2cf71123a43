// Short names for the types that check.mjs generates from the daemon's structs.
import type { components } from "./schema";

export type Schema = components["schemas"];

export type ActorNode = Schema["ActorNode"];
export type Agent = Schema["Agent"];
export type Approval = Schema["Approval"];
export type Attachment = Schema["AttachmentView"];
export type Command = Schema["SocketCommand"];
export type Conversation = Schema["ConversationSummary"];
export type EffectiveBinding = Schema["EffectiveBinding"];
export type EffortOptions = Schema["EffortOptions"];
export type Folder = Schema["Folder"];
export type Item = Schema["SocketItem"];
export type Level = EffortOptions["levels"][number];
export type McpEntry = Schema["Entry"];
export type McpServer = Schema["McpServerView"];
export type Message = Schema["MessageView"];
export type Model = Schema["ModelView"];
export type ModelRef = Schema["ModelRef"];
export type Note = Schema["Note"];
export type Policy = Schema["Policy"];
export type Project = Schema["ProjectView"];
export type Provider = Schema["ProviderView"];
export type ProviderDetail = Schema["ProviderDetail"];
export type Tier = Schema["TierView"];
export type ToolRow = Schema["ToolRow"];
export type TurnMeta = Schema["TurnMeta"];
export type User = Schema["UserView"];

export type Notice = TurnMeta["notices"][number];
export type Frame = Schema["TypedFrame"] | (Notice & { type: "notice" });
