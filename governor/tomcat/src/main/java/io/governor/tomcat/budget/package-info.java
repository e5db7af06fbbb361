/**
 * Derives the numbers of connections, threads and waiting requests together, from the conf and the
 * machine.
 */
package io.governor.tomcat.budget;
