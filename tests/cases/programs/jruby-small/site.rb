require 'csv'
require 'digest'
require 'erb'
require 'json'

WORDS = %w[bean roast grind brew crema milk cup filter press steam].freeze
PAGE = ERB.new(<<~HTML)
  <h1><%= ERB::Util.h(title) %></h1>
  <% body.split('. ').each do |sentence| %><p><%= sentence.gsub(/\\b(b\\w+)/) { "<em>\#{$1}</em>" } %></p><% end %>
HTML

Post = Struct.new(:title, :tag, :body) do
  def slug
    title.downcase.tr(' ', '-')
  end

  def render
    PAGE.result(binding)
  end
end

dice = Random.new(7)
phrase = ->(length) { Array.new(length) { WORDS[dice.rand(WORDS.size)] }.join(' ') }
CSV.open('posts.csv', 'w') do |csv|
  Integer(ARGV[0]).times { |n| csv << ["#{phrase[3]} #{n}".capitalize, phrase[1], Array.new(6) { phrase[8] }.join('. ')] }
end
index = CSV.read('posts.csv').map { |row| Post.new(*row) }.group_by(&:tag).sort.to_h do |tag, posts|
  File.write("#{tag}.html", posts.sort_by(&:slug).map(&:render).join)
  [tag, { posts: posts.size, first: posts.map(&:slug).min, digest: Digest::SHA256.file("#{tag}.html").hexdigest }]
end
puts JSON.pretty_generate(index)
