// The files of drafts, which are too large for localStorage. Where a browser forbids this, the page only forgets them.
import { FILES_DATABASE } from "./storage";

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function inStore<T>(ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open(FILES_DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await outcome(opening);
  try {
    const transaction = database.transaction("files", "readwrite");
    const request = ask(transaction.objectStore("files"));
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  } finally {
    database.close();
  }
}

export async function keepFiles(key: string, files: File[]): Promise<void> {
  await (files.length ? inStore((store) => store.put(files, key)) : inStore((store) => store.delete(key)));
}

export const keptFiles = async (key: string): Promise<File[]> => (await inStore((store) => store.get(key))) ?? [];
