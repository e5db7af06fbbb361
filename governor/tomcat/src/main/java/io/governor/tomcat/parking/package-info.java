/**
 * Admission inside the connector. A request is admitted after it is mapped and before the container
 * is entered, and waits in the connector's own asynchronous state, with no servlet {@code
 * AsyncContext}. So it holds no thread, and when it resumes, every valve, listener, filter and
 * security constraint sees one ordinary request.
 */
package io.governor.tomcat.parking;
