package io.governor.acceptance.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.governor.testing.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ImportsTest {
  /** From the inside out. A part may use those of earlier rows, and not its neighbours. */
  private static final List<List<String>> ROWS =
      List.of(
          List.of("io.governor.queue.."),
          List.of("io.governor.core.."),
          List.of("io.governor.redis..", "io.governor.admin.."),
          List.of("io.governor.runtime.."),
          List.of("io.governor"),
          List.of("io.governor.servlet.."),
          List.of("io.governor.filter.."),
          List.of("io.governor.tomcat.."),
          List.of("io.governor.server..", "io.governor.spring.."));

  private static final int SERVLET_ROW = 5;
  private static final String[] TOMCAT = {
    "org.apache.catalina..", "org.apache.coyote..", "org.apache.tomcat.."
  };

  private static JavaClasses product;

  @BeforeAll
  static void readEveryModule() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            .importPaths(
                Stream.of(
                        "queue",
                        "core",
                        "servlet",
                        "filter",
                        "tomcat",
                        "tomcat10",
                        "listener",
                        "server",
                        "spring-boot-starter")
                    .map(module -> Project.built("governor/" + module + "/target/classes"))
                    .toList());
  }

  @Test
  void importsGoOneWay() {
    for (int row = 0; row < ROWS.size(); row++) {
      for (String part : ROWS.get(row)) {
        noClasses()
            .that()
            .resideInAPackage(part)
            .should()
            .dependOnClassesThat(
                resideInAnyPackage("io.governor..")
                    .and(not(resideInAnyPackage(partsBefore(row, part)))))
            .check(product);
      }
    }
  }

  @Test
  void everyClassBelongsToAPart() {
    classes().should().resideInAnyPackage(partsBefore(ROWS.size())).check(product);
  }

  @Test
  void coreKnowsNoServletOrTomcatClass() {
    noClasses()
        .that()
        .resideInAnyPackage(partsBefore(SERVLET_ROW))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(TOMCAT).or(resideInAnyPackage("jakarta..", "javax.servlet..")))
        .check(product);
  }

  @Test
  void filterKnowsNoTomcatClass() {
    noClasses()
        .that()
        .resideInAnyPackage("io.governor.servlet..", "io.governor.filter..")
        .should()
        .dependOnClassesThat(resideInAnyPackage(TOMCAT))
        .check(product);
  }

  /** The bundled jars hold only the generated classes of Caffeine that the other options need. */
  @Test
  void cachesUseNoOptionThatTheBundledJarsLack() {
    String lacking =
        "weakKeys|(weak|soft)Values|(removal|eviction)Listener|recordStats|refreshAfterWrite|buildAsync";
    noClasses().should().callMethodWhere(target(nameMatching(lacking))).check(product);
  }

  @Test
  void noStaticFieldCanBeAssigned() {
    fields().that().areStatic().should().beFinal().check(product);
  }

  private static String[] partsBefore(int row, String... more) {
    var parts = new ArrayList<>(List.of(more));
    ROWS.subList(0, row).forEach(parts::addAll);
    return parts.toArray(String[]::new);
  }
}
