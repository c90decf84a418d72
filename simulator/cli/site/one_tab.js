// JupyterLite waits for this before it starts. Two tabs with one file would each save over the other's work.

const holdWhileOpen = (name, mode) =>
  new Promise((held) => navigator.locks.request(name, { mode }, () => new Promise(() => held())));

const notice = document.createElement("p");
notice.style = "margin: 3em; font: 1.2em sans-serif";
notice.textContent = "Your work is already open in another tab. Carry on there, or close it and this tab will start.";
const showing = setTimeout(() => document.body.append(notice), 1000);
if (navigator.locks) { // Only HTTPS has them.
  // JupyterLab can open any file of the site. The other apps open the one in their address.
  await holdWhileOpen(import.meta.url, /\/lab\/[^/]*$/.test(location.pathname) ? "exclusive" : "shared");
  await holdWhileOpen(import.meta.url + new URLSearchParams(location.search).get("path"), "exclusive");
}
clearTimeout(showing);
notice.remove();
