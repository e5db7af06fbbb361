/**
 * Wires Governor into a Spring Boot application. One jar serves Boot 3.5 and 4, so only {@code
 * ConnectorSwap} and its configuration may name a class that Boot 3.5 lacks.
 */
package io.governor.spring;
