// A form's files go ahead of it as plain bytes, and the form carries their ids. An upload serves one request.
import { on } from './events.js';

const ids = new WeakMap();

export async function uploadFiles(form) {
  const uploaded = [];
  for (const input of form.querySelectorAll('input[type=file]')) {
    for (const file of input.files) uploaded.push([input.dataset.field, await upload(file, input)]);
  }
  ids.set(form, uploaded);
}

export const uploadedIds = form => ids.get(form) ?? [];

/** Not with fetch, which tells no progress. */
function upload(file, input) {
  const bar = Object.assign(document.createElement('progress'), { ariaLabel: `Upload of ${file.name}` });
  input.after(bar);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', `/jobs/uploads?name=${encodeURIComponent(file.name)}`);
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.setRequestHeader('HX-Request', 'true');
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => (bar.value = total ? loaded / total : 1);
    request.onload = () =>
      request.status === 200
        ? resolve(request.response.id)
        : reject(new Error(request.response?.detail ?? `The upload failed with status ${request.status}.`));
    request.onerror = () => reject(new Error(`${file.name} could not be sent. If it has changed, choose it again.`));
    request.send(file);
  }).finally(() => bar.remove());
}

on('click', '[data-chooses]', button => {
  const input = button.previousElementSibling;
  input.value = '';
  input.click();
});
