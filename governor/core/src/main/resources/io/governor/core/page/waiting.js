
// Earns the waiting page's visitor a good place. The proof goes with the page's next load.
solve(challenge, breathe).then(answer => {
  document.cookie = `${challenge.cookie}=${challenge.token}.${answer}; Max-Age=120; Path=/; SameSite=Lax`;
  if (document.querySelector('meta[http-equiv=refresh]')) location.reload();
});
