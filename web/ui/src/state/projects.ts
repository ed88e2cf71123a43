import { signal } from "@preact/signals";
import { api } from "../api/http";
import { Problem } from "../api/problem";
import type { Project } from "../api/types";

/** Null until the first load. */
export const projects = signal<Project[] | null>(null);
export const projectsProblem = signal<Problem | null>(null);

let latestLoad = 0;

export async function loadProjects(): Promise<void> {
  const load = ++latestLoad;
  try {
    const answer = await api.get("/projects");
    if (load !== latestLoad) return;
    projects.value = answer.projects;
    projectsProblem.value = null;
  } catch (error) {
    if (load === latestLoad) projectsProblem.value = Problem.from(error);
  }
}

export function findProject(id: string | null | undefined): Project | undefined {
  return projects.value?.find((project) => project.id === id);
}
