(: Builds a document, and groups and sorts its elements. :)
let $library := <library>{
  for $n in 1 to 100000 return <book year="{1900 + $n mod 120}"><title>Volume {$n * 13 mod 9973}</title></book>
}</library>
for $book in $library/book[matches(title, "[1-5]$")]
group by $year := string($book/@year)
order by count(distinct-values($book/title)) descending, $year
return concat($year, ":", count($book))
