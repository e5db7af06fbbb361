/**
 * The Spring Boot starter. One jar serves Boot 3.2 to 4.x, so it names only classes that all of
 * them have. Governor's libraries are relocated into the jar, and no class here may name one, but
 * for the application's own HikariCP and Micrometer.
 */
package io.governor.spring;
