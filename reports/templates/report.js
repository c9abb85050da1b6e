"use strict";
// Text reaches the page through textContent only. Without this script the report is still whole.
const data = JSON.parse(document.getElementById("data").textContent);
const articles = [...document.querySelectorAll("article")];
const PAGE = 25;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function tally(form, words, shown, total) {
  form.querySelector("output").value = words.shown
    .replace("{shown}", shown.toLocaleString("en"))
    .replace("{total}", total.toLocaleString("en"));
}

function watch(form, update) {
  const [search, state] = form.elements;
  const run = () => update(search.value.trim().toLowerCase(), state.value);
  form.addEventListener("input", run);
  form.addEventListener("submit", (event) => event.preventDefault());
  run();
  return (text) => {
    [search.value, state.value] = [text, ""];
    run();
  };
}

function filterRules(section, words) {
  const form = section.querySelector("form");
  const rows = [...section.querySelectorAll("tbody tr")];
  const setSearch = watch(form, (text, state) => {
    for (const row of rows) {
      const hasState = !state || row.querySelector(".badge").classList.contains(state);
      row.classList.toggle("filtered", !(hasState && row.textContent.toLowerCase().includes(text)));
    }
    tally(form, words, rows.filter((row) => !row.matches(".filtered")).length, rows.length);
  });
  for (const link of section.parentNode.querySelectorAll('a[href*="-rule-"]')) {
    link.addEventListener("click", () => setSearch(""));
  }
}

function caseRow([id, status, level, grade, , remark, cause], lang) {
  const words = data.words[lang];
  const row = document.createElement("tr");
  const name = row.insertCell();
  name.append(element("span", id, "code"), element("small", data.remarks[remark][words.index] ?? ""));
  row.insertCell().append(words.levels[level]);
  row.insertCell().append(words.grades[grade]);
  const link = element("a", cause ? words.cause.replace("{number}", cause) : "");
  if (cause && cause <= data.detailed) link.href = `#${lang}-cause-${cause}`;
  row.insertCell().append(link);
  row.insertCell().append(element("span", words.statuses[status], `badge ${data.statuses[status]}`));
  return row;
}

function browseCases(article, words) {
  const section = article.querySelector("section.cases");
  const [form, body, more] = ["form", "tbody", ".more"].map((name) => section.querySelector(name));
  let found = [];
  const extend = (count) => {
    const next = found.slice(body.rows.length, body.rows.length + count);
    body.append(...next.map((item) => caseRow(item, article.lang)));
    more.hidden = body.rows.length === found.length;
    tally(form, words, body.rows.length, found.length);
  };
  const setSearch = watch(form, (text, state) => {
    const rule = data.rules.findIndex((id) => id.toLowerCase() === text);
    const matches = ([id, , , , rules]) =>
      rule < 0 ? id.toLowerCase().includes(text) : data.ruleSets[rules].includes(rule);
    found = data.cases.filter((item) => (!state || data.statuses[item[1]] === state) && matches(item));
    body.replaceChildren();
    extend(PAGE);
  });
  more.addEventListener("click", () => extend(Math.max(PAGE, body.rows.length)));
  for (const link of article.querySelectorAll("[data-rule]")) {
    link.addEventListener("click", () => setSearch(link.dataset.rule));
  }
}

function showLanguage(lang) {
  const chosen = articles.find((article) => article.lang === lang) ?? articles[0];
  for (const article of articles) article.hidden = article !== chosen;
  document.documentElement.lang = chosen.lang;
  document.title = chosen.dataset.title;
}

for (const article of articles) {
  const words = data.words[article.lang];
  for (const control of article.querySelectorAll("[hidden]")) control.hidden = false;
  for (const section of article.querySelectorAll("section.rules")) filterRules(section, words);
  browseCases(article, words);
  for (const button of article.querySelectorAll(".switch button")) {
    button.addEventListener("click", () => showLanguage(button.value));
  }
}
showLanguage((location.hash.slice(1) || navigator.language).slice(0, 2));
