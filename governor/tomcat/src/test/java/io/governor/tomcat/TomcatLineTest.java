package io.governor.tomcat;

import static org.assertj.core.api.Assertions.assertThat;

import io.governor.tomcat.parking.Tomcat11Requests;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class TomcatLineTest {
  @ParameterizedTest
  @CsvSource({
    "9.0.82.0,",
    "9.0.83.0, NINE",
    "10.0.27.0,",
    "10.1.16.0, TEN",
    "11.0.13.0,",
    "11.0.999.0, ELEVEN",
    "11.1.20.0,",
    "11.0.x,"
  })
  void everyLaterPatchOfATestedLineIsKnown(String version, TomcatLine line) {
    assertThat(TomcatLine.of(version).orElse(null)).isEqualTo(line);
  }

  @Test
  void tomcatThatTheConnectorIsBuiltOnHasNoObstacle() {
    assertThat(TomcatLine.obstacle()).isEmpty();
  }

  /** A method that is called, a field that is read, and three methods that are only overridden. */
  @ParameterizedTest
  @CsvSource({
    "org.apache.coyote.Request, setSendfile",
    "org.apache.tomcat.util.net.SecureNioChannel, netInBuffer",
    "org.apache.coyote.http11.AbstractHttp11Protocol, getServer",
    "org.apache.tomcat.util.net.SocketWrapperBase, needSemaphores",
    "org.apache.catalina.connector.Request, recycle"
  })
  void memberThatAPatchTakesAwayIsFound(String type, String member) {
    var check = new LinkCheck(new PatchedTomcat(type, member));

    assertThat(
            check.firstChangeUnder(
                List.of(TomcatHost.class.getName(), Tomcat11Requests.class.getName())))
        .hasValueSatisfying(change -> assertThat(change).contains(" has no " + member + " "));
  }

  /** Loads Tomcat and the connector anew, without one member of one class. */
  private static final class PatchedTomcat extends ClassLoader {
    private final String type;
    private final String member;

    PatchedTomcat(String type, String member) {
      super(TomcatLineTest.class.getClassLoader());
      this.type = type;
      this.member = member;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith("org.apache.") && !name.startsWith("io.governor.tomcat.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] code = name.equals(type) ? withoutMember(in.readAllBytes()) : in.readAllBytes();
        return defineClass(name, code, 0, code.length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private byte[] withoutMember(byte[] code) {
      var writer = new ClassWriter(0);
      var filter =
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
              return super.visitMethod(access, renamed(name), descriptor, signature, thrown);
            }

            @Override
            public FieldVisitor visitField(
                int access, String name, String descriptor, String signature, Object value) {
              return super.visitField(access, renamed(name), descriptor, signature, value);
            }
          };
      new ClassReader(code).accept(filter, 0);
      return writer.toByteArray();
    }

    private String renamed(String name) {
      return name.equals(member) ? name + "Renamed" : name;
    }
  }
}
