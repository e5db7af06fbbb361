/**
 * Gates: a captcha and a hidden path in front of a route.
 *
 * <p>Challenges and passes are signed tokens, so that handing them out stores nothing. Only their
 * use is recorded, until they expire.
 *
 * <p>Both kinds of captcha hide one number, which is derived from the token under the secret. A
 * picture shows it as a sum; a proof of work gives its salted hash and a range to search. So an
 * answer is checked in one way, and cannot be read from its token.
 *
 * <p>A pass travels as a path parameter. Containers leave those out when they map a request, so the
 * application's servlets, filters and security constraints meet the plain path.
 */
package io.governor.core.gate;
