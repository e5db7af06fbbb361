/**
 * Puts Governor into Tomcat's connector, whose three jobs have a package each: {@code budget},
 * {@code connection} and {@code parking}.
 *
 * <p>This subclasses Tomcat's internals and depends on the order of their calls. The acceptance
 * tests pin that behaviour on each {@link io.governor.tomcat.TomcatLine}, and a check at the start
 * looks for what a later patch has changed.
 */
package io.governor.tomcat;
