/** Governor in a Tomcat that its user configures, and starts with {@code catalina.sh}. */
package io.governor.tomcat.standalone;
