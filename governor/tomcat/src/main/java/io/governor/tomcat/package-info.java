/**
 * Governor inside Tomcat's connector. A request is admitted after it is mapped and before the
 * container is entered, and waits in the connector's own asynchronous state, with no servlet {@code
 * AsyncContext}. So it holds no thread, and when it resumes, every valve, listener, filter and
 * security constraint sees one ordinary request.
 *
 * <p>This subclasses Tomcat's internals and depends on the order of their calls. The acceptance
 * tests pin that behaviour on each {@link io.governor.tomcat.TomcatLine}, and a check at the start
 * looks for what a later patch has changed.
 */
package io.governor.tomcat;
