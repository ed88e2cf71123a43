// What stands around a conversation's messages. It loads on demand, into room that the page keeps for it.
export { FieldBar } from "./FieldBar";
export { Rail } from "./Rail";
export { TopBar } from "./TopBar";
export { RunLine } from "../../background/RunControls";
