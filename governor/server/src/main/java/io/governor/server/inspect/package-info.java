/**
 * The commands that tell what a conf would do, without serving: {@code explain} and {@code replay}.
 */
package io.governor.server.inspect;
