package io.governor.filter;

import jakarta.servlet.ServletContextListener;

/**
 * A server of the other servlet namespace never finds the jar's initializer, and would run the
 * application ungoverned. It does read {@code web-fragment.xml}, fails to load this listener, and
 * names it in the error.
 */
public final class NeedsTheOtherFilterJar implements ServletContextListener {}
