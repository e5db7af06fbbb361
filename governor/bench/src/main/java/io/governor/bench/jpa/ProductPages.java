package io.governor.bench.jpa;

import io.governor.bench.app.Processor;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Does through JPA what the plain application does for the same request. */
@RestController
final class ProductPages {
  record Page(String name, List<String> neighbours, long onShelf) {}

  private final Items items;

  ProductPages(Items items) {
    this.items = items;
  }

  @GetMapping("/product")
  Page product(@RequestParam("compute") int millis, @RequestParam("browse") int id) {
    Processor.compute(millis);
    Item item = items.findById(id).orElseThrow();
    return new Page(
        item.name,
        items.findTop5ByShelf(item.shelf).stream().map(other -> other.name).toList(),
        items.countByShelf(item.shelf));
  }
}
