// Reviews load by themselves, so that shedding them under pressure costs the page nothing else.
const reviews = document.getElementById('reviews');
fetch(reviews.dataset.source)
  .then(response => response.ok ? response.text() : Promise.reject(response))
  .then(html => reviews.innerHTML = html)
  .catch(() => reviews.textContent = 'Reviews are not available just now.');
