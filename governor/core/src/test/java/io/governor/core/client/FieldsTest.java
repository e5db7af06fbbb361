package io.governor.core.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.governor.core.http.Field;
import io.governor.core.http.PlainRequest;
import io.governor.core.http.Refusal.Reason;
import io.governor.core.http.Request;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No way of writing a posted name gets it another key. */
class FieldsTest {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final Client CLIENT = new Client(Address.parse("192.0.2.1"), null, false);
  private static final Key BY_FORM = new Key(List.of(KeyPart.parse("form:user")));
  private static final Key BY_JSON = new Key(List.of(KeyPart.parse("json:user.email")));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /            | user=jose&password=1          | jose
          /            | a=1&%75ser=+JOSE%09%00        | jose
          /            | user=Jos%C3%A9                | jose
          /            | user=Jos%E9%A0                | jose
          /            | user=%EF%BD%8Aose%E2%80%8B    | jose
          /?user=jose  | password=1                    | jose
          /?user=jose  | ''                            | jose
          /            | password=1                    | ADDRESS
          /            | user=jose&user=x              | BAD_FIELD
          /            | User=x&user=jose              | BAD_FIELD
          /?user=x     | user=jose                     | BAD_FIELD
          /            | user=jose%                    | BAD_FIELD
          /            | _charset_=IBM037&user=x       | BAD_FIELD
          """)
  void form(String target, String body, String expected) {
    assertThat(keyOf(BY_FORM, post(target, FORM, body.getBytes(UTF_8)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"a":[{"user":1}],"user":{"x":{"email":2},"email":" Ana"}} | ana
          {"us\\u0065r":{"email":"\\u0041na"}}                       | ana
          {"user.email":"ana"}                                       | ana
          {"user":{"email":7}}                                       | 7
          {"user":{"email":null}}                                    | ADDRESS
          {"user":{"email":"x","email":"ana"}}                       | BAD_FIELD
          {"user":{"email":"x"},"USER":{"email":"ana"}}              | BAD_FIELD
          {"user":{"email":["ana"]}}                                 | BAD_FIELD
          {"user":[{"email":"ana"}]}                                 | BAD_FIELD
          [{"user":{"email":"ana"}}]                                 | BAD_FIELD
          {user:{email:'ana'}}                                       | BAD_FIELD
          {} {"user":{"email":"ana"}}                                | BAD_FIELD
          {"user":{"email":"ana"}                                    | BAD_FIELD
          """)
  void json(String body, String expected) {
    assertThat(keyOf(BY_JSON, post("/", "application/json", body.getBytes(UTF_8))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    FORM + "; charset=\"UTF-8\", jose",
    FORM + ";charset=IBM037, BAD_FIELD",
    "multipart/form-data; boundary=x, BAD_FIELD",
    "text/plain, BAD_FIELD"
  })
  void bodyOfAnotherTypeOrCharsetIsRefused(String type, String expected) {
    assertThat(keyOf(BY_FORM, post("/", type, "user=jose".getBytes(UTF_8)))).isEqualTo(expected);
  }

  @Test
  void paddingCannotPushTheFieldOutOfSight() {
    String padding = "a".repeat(Field.LARGEST_BODY - "&user=jose".length());

    assertThat(keyOf(BY_FORM, post("/", FORM, (padding + "&user=jose").getBytes(UTF_8))))
        .isEqualTo("jose");
    assertThat(keyOf(BY_FORM, post("/", FORM, (padding + "a&user=jose").getBytes(UTF_8))))
        .isEqualTo("NEVER_FITS");
  }

  private static String keyOf(Key key, Request request) {
    Reason fault = key.faultIn(request);
    String text = key.of(request, CLIENT, "");
    return fault != null ? fault.name() : text.endsWith("192.0.2.1") ? "ADDRESS" : text;
  }

  private static Request post(String target, String type, byte[] body) {
    PlainRequest head = PlainRequest.of("POST", target).with("Content-Type", type);
    return (Request)
        Proxy.newProxyInstance(
            Request.class.getClassLoader(),
            new Class<?>[] {Request.class},
            (self, method, arguments) ->
                method.getName().equals("peekBody") ? body : method.invoke(head, arguments));
  }
}
