package io.governor.tomcat.connection;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a public method that Governor adds to a subclass of Tomcat's. For every other one, the
 * check at the start expects a method in Tomcat's class, since {@code @Override} is not kept in
 * class files.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface NotAnOverride {}
