package io.governor.acceptance.anywhere;

import io.governor.acceptance.Webapp;
import io.governor.acceptance.anywhere.app.OwnFilter;
import io.governor.acceptance.anywhere.app.TricksServlet;

/** The web applications of this suite, and pieces of {@code web.xml}. */
final class Apps {
  private Apps() {}

  /** The site that every promise is tried on. Its members log in through the container. */
  static Webapp site() {
    return with("""
            <error-page><error-code>410</error-code><location>/one/probe</location></error-page>
            <security-constraint>
              <web-resource-collection>
                <web-resource-name>members</web-resource-name><url-pattern>/members/*</url-pattern>
              </web-resource-collection>
              <auth-constraint><role-name>member</role-name></auth-constraint>
            </security-constraint>
            <login-config><auth-method>BASIC</auth-method><realm-name>site</realm-name></login-config>
            <security-role><role-name>member</role-name></security-role>
            """)
        .members("mira", "tobin", "ana");
  }

  /** The site's servlets and filter, with these declarations. */
  static Webapp with(String... declarations) {
    return Webapp.probe().classes(TricksServlet.class, OwnFilter.class).declaring(declarations);
  }

  static String listener(String className) {
    return "<listener><listener-class>%s</listener-class></listener>".formatted(className);
  }

  static String parameter(String name, String value) {
    return "<context-param><param-name>%s</param-name><param-value>%s</param-value></context-param>"
        .formatted(name, value);
  }
}
