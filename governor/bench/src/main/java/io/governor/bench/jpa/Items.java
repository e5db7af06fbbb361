package io.governor.bench.jpa;

import java.util.List;
import org.springframework.data.repository.CrudRepository;

interface Items extends CrudRepository<Item, Integer> {
  List<Item> findTop5ByShelf(int shelf);

  long countByShelf(int shelf);
}
