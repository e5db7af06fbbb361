
// A page that has no refresh may be the answer to a form, which must not be sent again unasked.
prove(challenge).then(() => document.querySelector('meta[http-equiv=refresh]') && location.reload());
