/**
 * Tells requests apart without being told how: by the template of their path, and within a template
 * by whether their path or their client stands out. Requests that this package takes for alike form
 * one flow in the bulkheads' queue.
 */
package io.governor.core.learn;
