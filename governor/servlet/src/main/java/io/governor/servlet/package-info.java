/**
 * Translates between the servlet API and core, for the filter and for Tomcat's connector alike. It
 * installs nothing, and knows no container.
 */
package io.governor.servlet;
