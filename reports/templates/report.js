"use strict";
// Text reaches the page through textContent only. Without this script the report is still whole.
// All that the reader chooses is in the address, as #LANGUAGE-ANCHOR?NAME=VALUE, and is drawn from there.
const data = JSON.parse(document.getElementById("data").textContent);
const articles = [...document.querySelectorAll("article")];
const PAGE = 25;
const CASE_FILTERS = ["q", "state", "rule", "cause", "shown"];
const RULE_FILTERS = ["rules-q", "rules-state"];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function link(text, anchor, className = "") {
  const exists = document.getElementById(anchor);
  return exists ? Object.assign(element("a", text, className), { href: `#${anchor}` }) : element("span", text, className);
}

function readAddress() {
  const [, anchor, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const inLanguage = (name) => articles.find((article) => article.lang === name.slice(0, 2));
  const article = inLanguage(anchor) ?? inLanguage(navigator.language) ?? articles[0];
  return { article, anchor: anchor.slice(3), query: new URLSearchParams(query) };
}

function address({ article, anchor, query }) {
  return `#${article.lang}${anchor && "-"}${anchor}${String(query) && "?"}${query}`;
}

// The keys typed into one field make one step of the history.
function go(place, field = null) {
  draw(place);
  const isSameStep = address(place) === location.hash || (field && history.state?.field === field);
  history[isSameStep ? "replaceState" : "pushState"]({ field }, "", address(place));
}

function target({ article, anchor }) {
  return document.getElementById(`${article.lang}-${anchor}`);
}

// Sets the controls from the address, and reads them back: a state that no option has is dropped.
function readControls(form, query) {
  const [search, state] = ["input", "select"].map((tag) => form.querySelector(tag));
  for (const control of state ? [search, state] : [search]) {
    const value = query.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  if (state?.selectedIndex < 0) state.value = "";
  return { terms: search.value.toLowerCase().split(/\s+/).filter(Boolean), state: state?.value };
}

function tally(form, words, shown, total) {
  form.querySelector("output").value = words.shown
    .replace("{shown}", shown.toLocaleString("en"))
    .replace("{total}", total.toLocaleString("en"));
}

function drawRules(section, words, query) {
  const form = section.querySelector("form");
  const { terms, state } = readControls(form, query);
  const rows = [...section.querySelectorAll("tbody tr")];
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join("\n");
    const hasState = !state || row.querySelector(".badge").classList.contains(state);
    row.classList.toggle("filtered", !(hasState && terms.every((term) => text.includes(term))));
  }
  tally(form, words, rows.filter((row) => !row.matches(".filtered")).length, rows.length);
}

function causeName(words, number) {
  return words.cause.replace("{number}", () => number);
}

// Whether a case's row, or the id of one of its rules, holds the term.
function caseSearch(term, words) {
  const holds = (text = "") => text.toLowerCase().includes(term);
  const inRule = data.rules.map((id) => holds(id));
  const inRules = data.ruleSets.map((rules) => rules.some((rule) => inRule[rule]));
  const inRemark = data.remarks.map((remark) => holds(remark[words.index]));
  return ([id, status, level, grade, rules, remark, causes]) =>
    inRules[rules] || inRemark[remark] || holds(id) ||
    [words.statuses[status], words.levels[level], words.grades[grade]].some((text) => holds(text)) ||
    causes.some((number) => holds(causeName(words, number)));
}

function caseRow([id, status, level, grade, rules, remark, causes], lang, terms) {
  const words = data.words[lang];
  const ruleLink = (rule) => link(rule, `${lang}-rule-${rule}`);
  const row = document.createElement("tr");
  const name = row.insertCell();
  name.append(element("span", id, "code"), element("small", data.remarks[remark][words.index] ?? ""));
  // The rules that the search found are shown, or the reader could not tell why the case is listed.
  const sought = terms.filter((term) => !name.textContent.toLowerCase().includes(term));
  const found = data.ruleSets[rules].map((rule) => data.rules[rule]).filter((rule) => sought.some((term) => rule.includes(term)));
  name.appendChild(element("small", "")).append(...found.flatMap((rule) => [ruleLink(rule), " "]));
  row.insertCell().append(words.levels[level]);
  row.insertCell().append(words.grades[grade]);
  const blame = row.insertCell();
  for (const number of causes) {
    blame.append(link(causeName(words, number), `${lang}-cause-${number}`));
    blame.appendChild(element("small", "")).append(ruleLink(data.rules[data.causeRules[number - 1]]));
  }
  row.insertCell().append(element("span", words.statuses[status], `badge ${data.statuses[status]}`));
  return row;
}

function drawCases(article, words, query) {
  const section = article.querySelector("section.cases");
  const [form, body, more] = ["form", "tbody", ".more"].map((name) => section.querySelector(name));
  const { terms, state } = readControls(form, query);
  const [rule, cause] = [query.get("rule"), query.get("cause")];
  Object.assign(form.elements.rule, { hidden: !rule, textContent: words.rule.replace("{rule}", () => rule) });
  Object.assign(form.elements.cause, { hidden: !cause, textContent: causeName(words, cause) });
  const [ruleIndex, statuses] = [data.rules.indexOf(rule), state === "failing" ? data.failing : [state]];
  const tests = terms.map((term) => caseSearch(term, words));
  if (state) tests.unshift(([, status]) => statuses.includes(data.statuses[status]));
  if (rule) tests.unshift(([, , , , rules]) => data.ruleSets[rules].includes(ruleIndex));
  if (cause) tests.unshift(([, , , , , , causes]) => causes.includes(Number(cause)));
  const found = data.cases.filter((item) => tests.every((test) => test(item)));
  const shown = found.slice(0, Math.max(PAGE, Number(query.get("shown")) || 0));
  body.replaceChildren(...shown.map((item) => caseRow(item, article.lang, terms)));
  more.hidden = shown.length === found.length;
  tally(form, words, shown.length, found.length);
}

function draw(place) {
  const { article, query } = place;
  const words = data.words[article.lang];
  for (const other of articles) other.hidden = other !== article;
  document.documentElement.lang = article.lang;
  document.title = article.dataset.title;
  for (const section of article.querySelectorAll("section.rules")) drawRules(section, words, query);
  drawCases(article, words, query);
  document.querySelector(".chosen")?.classList.remove("chosen");
  target(place)?.classList.add("chosen");
}

// A link keeps the reader's filters, but for those that would hide what it leads to.
function follow(source) {
  const place = { ...readAddress(), anchor: source.hash.split("?")[0].slice(4) };
  const dropped = source.dataset.cases ? CASE_FILTERS : place.anchor.startsWith("rule-") ? RULE_FILTERS : [];
  for (const name of dropped) place.query.delete(name);
  for (const [name, value] of new URLSearchParams(source.dataset.cases)) place.query.set(name, value);
  // The history keeps the present scroll position, which drawing could move.
  history.pushState({}, "", address(place));
  draw(place);
  target(place).scrollIntoView();
}

function filter(control, name, value, field = null) {
  const place = { ...readAddress(), anchor: control.closest("section").id.slice(3) };
  if (CASE_FILTERS.includes(name)) place.query.delete("shown");
  if (value) place.query.set(name, value);
  else place.query.delete(name);
  go(place, field);
}

// What was at the top of the window stays there.
function switchLanguage(lang) {
  const place = readAddress();
  const passed = [...place.article.querySelectorAll("[id]")].filter((part) => part.offsetParent && part.getBoundingClientRect().top < 100);
  const [last, top] = [passed.at(-1), passed.at(-1)?.getBoundingClientRect().top];
  go({ ...place, article: document.getElementById(lang) });
  if (last) scrollBy(0, document.getElementById(lang + last.id.slice(2)).getBoundingClientRect().top - top);
}

// The browser itself scrolls back to a place that was visited before.
function arrive() {
  const place = readAddress();
  draw(place);
  if (history.state) return;
  history.replaceState({}, "");
  target(place)?.scrollIntoView();
}

// A later run in the same folder moved this one, with its failure files, to earlier/N.
function followMovedFiles() {
  const [, folder, earlier] = location.pathname.match(/^(.*)(\/earlier\/\d+)\/[^/]*$/) ?? [];
  if (!earlier || new URLSearchParams(`path=${folder.replace(/[+&]/g, encodeURIComponent)}`).get("path") !== data.folder) return;
  for (const word of document.querySelectorAll(".command code span")) {
    word.textContent = word.textContent.replace(/\/failures\/[^/]*\.json'?$/, `${earlier}$&`);
  }
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("a, button");
  if (!source || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (source.matches("a")) follow(source);
  else if (source.matches(".chip")) filter(source, source.name, "");
  else if (source.matches(".more")) filter(source, "shown", 2 * source.parentNode.querySelector("tbody").rows.length, "shown");
  else switchLanguage(source.value);
});
document.addEventListener("input", ({ target: control }) => {
  filter(control, control.name, control.value, control.matches("input") ? control.name : null);
});
document.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", arrive);
for (const control of document.querySelectorAll("article [hidden]")) control.hidden = false;
for (const source of document.querySelectorAll("[data-cases]")) source.hash += `?${source.dataset.cases}`;
followMovedFiles();
arrive();
