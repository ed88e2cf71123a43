import { useState } from "preact/hooks";
import { api } from "../../api/http";
import { Problem } from "../../api/problem";
import type { Schema } from "../../api/types";
import { useAction } from "../../components/hooks";

// What the daemon's largest body holds, once it is in Base64.
const MAX_FILE_BYTES = 10 * 2 ** 20;

export interface Round {
  asked: string;
  answer: Schema["CoachAnswer"];
}

type Wishes = Omit<Schema["CoachRound"], "messages" | "files">;

/** The exchange with the coach. The daemon keeps none of it, so each round sends it whole. */
export function useCoach() {
  const [rounds, setRounds] = useState<Round[]>([]);
  const { busy, problem, run } = useAction();

  async function ask(asked: string, wishes: Wishes, attached: File[]): Promise<void> {
    if (attached.reduce((sum, { size }) => sum + size, 0) > MAX_FILE_BYTES) {
      throw new Problem("too_large", { limit: MAX_FILE_BYTES });
    }
    const messages = rounds.flatMap((round): Schema["CoachLine"][] => [
      { role: "user", content: round.asked },
      { role: "assistant", content: round.answer.content },
    ]);
    messages.push({ role: "user", content: asked });
    const files = await Promise.all(attached.map(async (file) => ({ name: file.name, data: await base64(file) })));
    const answer = await api.post("/prompt-enhancer", { body: { ...wishes, messages, files } });
    setRounds([...rounds, { asked, answer }]);
  }
  return { rounds, busy, problem, run, ask };
}

function base64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
