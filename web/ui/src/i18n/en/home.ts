export default {
  "board.title": "Board",
  "home.waiting": "Waiting for you",
  "home.recent": "Recent conversations",
  "home.due": "Due {day}",
  "routines.title": "Routines",
  "run.background": "Background run",
  "thread.formerMember": "Former member",
  "error.not_yours_to_delete": "Only its creator or the project’s owner can delete it. Archive it instead.",
};
