/**
 * Tomcat's sockets and threads: who may connect, which idle or slow connection is closed, and how
 * many workers may wait for request bodies.
 */
package io.governor.tomcat.connection;
