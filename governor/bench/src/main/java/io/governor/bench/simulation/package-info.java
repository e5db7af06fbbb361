/**
 * Workloads on a virtual clock: the same application and traffic under a model of stock Tomcat,
 * under fixed limits, and under Governor's real admission. Times are in seconds.
 */
package io.governor.bench.simulation;
