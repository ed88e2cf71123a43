import { signal } from "@preact/signals";
import { api } from "../api/http";
import { latestOnly } from "../api/order";
import type { Problem } from "../api/problem";
import type { Project } from "../api/types";

/** Null until the first load. */
export const projects = signal<Project[] | null>(null);
export const projectsProblem = signal<Problem | null>(null);

const latest = latestOnly();

export function loadProjects(): Promise<void> {
  return latest(
    api.get("/projects"),
    (answer) => {
      projects.value = answer.projects;
      projectsProblem.value = null;
    },
    (problem) => (projectsProblem.value = problem),
  );
}

export function findProject(id: string | null | undefined): Project | undefined {
  return projects.value?.find((project) => project.id === id);
}

export const projectOptions = () => projects.value?.map(({ id, name }): [string, string] => [id, name]) ?? [];
