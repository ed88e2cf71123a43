export default {
  "notice.race": "The models are racing. The God tab shows how far they are.",
  "error.race_no_finisher": "No model finished. The God tab says why.",
  "error.race_capped": "The cost cap was reached before any model finished. Raise it.",
  "error.race_too_large": "A folder is too large to copy. Choose a narrower one.",
  "error.race_copy_failed": "The copies could not be made or read. Check the disk.",
  "binding.race": "It was part of a race.",
};
