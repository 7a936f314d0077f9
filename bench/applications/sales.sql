-- Fills two tables, indexes them, and joins them.
create table item(id int primary key, name varchar, kind int) as select x, 'item ' || x, mod(x, 37) from system_range(1, 5000);
create table sale(id int primary key, item int, amount decimal(9, 2)) as select x, mod(x * 31, 5000) + 1, mod(x, 997) / 4.0 from system_range(1, 120000);
create index on sale(item);
update sale set amount = amount * 2 where mod(id, 11) = 0;
select kind, count(*), sum(amount) from sale join item on item = item.id group by kind order by 3 desc limit 3;
