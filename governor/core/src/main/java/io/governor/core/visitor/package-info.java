/**
 * The waiting room: under overload, whoever is in stays in, and newcomers wait in order.
 *
 * <p>A newcomer's place is a time, which a signed {@link io.governor.core.visitor.VisitorCookie}
 * holds. So places outlast a restart, and nodes agree on the order without a word to each other.
 * The {@link io.governor.core.visitor.Line} only estimates how many are ahead of a place, from a
 * sample of those who keep asking.
 *
 * <p>The {@link io.governor.core.visitor.WaitingRoom} lets in as many visitors a second as the
 * short resource can serve to the end of their visits, going by {@link
 * io.governor.core.visitor.VisitCost}, and fewer while a queue is foreseen. Whoever asks gets in if
 * the {@link io.governor.core.visitor.EntryRate} has an entry that those ahead are not about to
 * take. The idea is that of session-based admission control (Cherkasova and Phaal, 2002).
 *
 * <p>In calm there is no cookie. {@link io.governor.core.visitor.RecentClients} notes who has been
 * served, so that they are known when an overload begins.
 */
package io.governor.core.visitor;
